package alias_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func Example() {
	m, err := text.Parse("fields.ll", []byte(`
define i32 @f(ptr %p, ptr %q) {
  %first = load i32, ptr %p
  %second = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %second
  store i32 0, ptr %q
  store i32 0, ptr %p
  ret i32 %first
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	info, loaded := alias.New(f), alias.LocationOf(f.Entry().First())
	for in := range f.Instrs() {
		if in.Op() == ir.OpStore {
			fmt.Println(info.Alias(loaded, alias.LocationOf(in)), info.ModRef(in, loaded))
		}
	}
	// Output:
	// NoAlias none
	// MayAlias write
	// MustAlias write
}
