package bitcode_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/loopopt/loopopt/ir/bitcode"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleRead() {
	data, err := os.ReadFile("testdata/releases/wrapped-14.bc") // from clang 14, with typed pointers
	if err != nil {
		log.Fatal(err)
	}
	m, err := bitcode.Read("wrapped-14.bc", data, bitcode.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Func("bump").Signature())

	_, err = bitcode.Read("cut.bc", data[:100], bitcode.ReadOptions{})
	fmt.Println(err)
	// Output:
	// i32 (ptr)
	// cut.bc: invalid bitcode at byte 52: the file is cut short: a block lacks 2424 bytes (written by "LLVM14.0.6")
}

func ExampleWrite() {
	m, err := text.Parse("answer.ll", []byte("@answer = constant i32 42"), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := bitcode.Write(&file, m, bitcode.WriteOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(bitcode.HasMagic(file.Bytes()))

	again, err := bitcode.Read("answer.bc", file.Bytes(), bitcode.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text.String(again))
	// Output:
	// true
	// ; ModuleID = 'answer.bc'
	// source_filename = "answer.ll"
	//
	// @answer = constant i32 42
}
