package extract_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/extract"
)

func ExampleExtractor_Extract() {
	m, err := text.Parse("f.ll", []byte(`
define i32 @f(i32 %n) {
entry:
  br label %body
body:
  %sq = mul i32 %n, %n
  br label %done
done:
  ret i32 %sq
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	body, done := f.Entry().Next(), f.LastBlock()
	extractor := extract.New(f, extract.Options{})
	fmt.Println(extractor.CanExtract(done, body))

	result, err := extractor.Extract(body)
	if err != nil {
		log.Fatal(err)
	}
	m.Add(result.Func)
	fmt.Println(result.Func.Name(), result.Func.Signature(), "called in", result.Call.Block().Name())
	// Output:
	// it is entered at more than one block
	// f.body i32 (i32) called in codeRepl
}
