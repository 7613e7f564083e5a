package interp_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleRun() {
	m, err := text.Parse("hello.ll", []byte(`
@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, i32 42)
  %sum = add nsw i32 2147483647, 1
  %negative = icmp slt i32 %sum, 0
  br i1 %negative, label %done, label %done
done:
  ret i32 0
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = interp.Run(context.Background(), m, interp.Options{Stdout: os.Stdout})
	fmt.Println(err)
	// Output:
	// 42
	// undefined behaviour: the condition of a branch is poison
	//   in @main: br i1 %negative, label %done, label %done
}

func ExampleCompare() {
	m, err := text.Parse("both.ll", []byte(`
define i1 @old(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}

define i1 @new(i1 %a, i1 %b) {
  %both = and i1 %a, %b
  ret i1 %both
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := interp.Compare(context.Background(), m.Func("old"), m.Func("new"), interp.CompareOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Mismatch.Input)
	fmt.Println(result.Mismatch.Difference)
	// Output:
	// [i1 %a = false i1 %b = poison]
	// the result was false and is now poison
}
