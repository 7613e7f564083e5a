package domtree_test

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
)

func ExampleTree_Update() {
	f, b := cfgtest.Parse("entry -> then join; then -> join; join ->")
	tree := domtree.New(f)
	fmt.Println(tree.IDom(b["join"]).Name(), tree.Frontier().Of(b["then"])[0].Name())

	b["entry"].Terminator().ReplaceSucc(b["join"], b["then"])
	tree.Update(b["entry"])
	fmt.Println(tree.IDom(b["join"]).Name(), len(tree.Frontier().Of(b["then"])))
	// Output:
	// entry join
	// then 0
}
