package passmgr_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

func registry(t testing.TB, more ...passmgr.Plugin) *passmgr.Registry {
	r, err := passmgr.NewRegistry(append([]passmgr.Plugin{levels()}, more...)...)
	require.NoError(t, err)
	return r
}

var nestings = map[string]string{
	"":                                      "",
	"m,m":                                   "m,m",
	"f,f":                                   "function(f,f)",
	"l,l":                                   "function(loop(l,l))",
	"f,l,l":                                 "function(f,loop(l),loop(l))",
	"s,f,l":                                 "cgscc(s,function(f,loop(l)))",
	"f,s,f":                                 "function(f),cgscc(s),function(f)",
	"l,f,m":                                 "function(loop(l),f),m",
	"m,f,f,s":                               "m,function(f,f),cgscc(s)",
	"loop-mssa(l),f":                        "function(loop-mssa(l),f)",
	"function(f),function(f)":               "function(f),function(f)",
	"function<eager-inv>(l)":                "function(loop(l))",
	"module(module(function(f)))":           "function(f)",
	"cgscc(loop(l))":                        "cgscc(function(loop(l)))",
	"both":                                  "both",
	"f,both":                                "function(f,both)",
	"cgscc(both)":                           "cgscc(function(both))",
	"other<spelling>":                       "function(f)",
	" function( f ,\n tunable<O1; max=2> )": "function(f,tunable<O1;max=2>)",
	"preset<1>,m":                           "function(f),m",
}

func TestNesting(t *testing.T) {
	r := registry(t)
	for text, want := range nestings {
		p, err := r.Parse(text, nil)
		require.NoError(t, err, text)
		require.Equal(t, want, p.String(), text)
	}
}

func TestPipelineErrors(t *testing.T) {
	r := registry(t)
	for text, want := range map[string]string{
		"tunabel":                       "unknown pass name 'tunabel'; did you mean 'tunable'?",
		"preset<2>":                     "did you mean 'preset<1>'?",
		"functon(f)":                    "did you mean 'function'?",
		"function(f":                    "column 11: expected ')' to close 'function('",
		"f,":                            "expected a pass name but found the end",
		"f)":                            "expected ',' but found ')'",
		"function()":                    "expected a pass name but found ')'",
		"function":                      "needs passes",
		"f(l)":                          "'f' cannot hold other passes",
		"tunable<max=2":                 "no '>' closes",
		"loop(f)":                       "'f' is a function pass and cannot run inside loop(...)",
		"function(cgscc(s))":            "cgscc(...) cannot stand inside function(...)",
		"f<fast>":                       "unknown parameter 'fast'; the pass takes none",
		"tunable<partail>":              "(the pass takes O1|O2; [no-]partial; max=N); did you mean 'partial'?",
		"tunable<max=many>":             "parameter 'max' takes a whole number, not 'many'",
		"circle":                        "'circle' contains itself",
		strings.Repeat("module(", 5000): "limit of 100",
	} {
		_, err := r.Parse(text, nil)
		require.ErrorContains(t, err, want)
	}
}

func TestSettings(t *testing.T) {
	r := registry(t)
	shown := func(text string, options passmgr.Options) string {
		p, err := r.Parse(text, options)
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, p.Run(t.Context(), module(1), passmgr.Config{Out: &out}))
		return out.String()
	}
	require.Equal(t, "O2 true 8 4 false", shown("tunable", nil))
	require.Equal(t, "O1 false -3 0 true", shown("tunable<O1;partial;no-partial;max=-3>", passmgr.Options{"count": "0"}))

	_, err := r.Parse("f", passmgr.Options{"count": "-1"})
	require.ErrorContains(t, err, "option -count takes a whole number from 0")
	_, err = r.Parse("f", passmgr.Options{"cuont": "1"})
	require.ErrorContains(t, err, "did you mean 'count'?")
}

func TestExtensionPoints(t *testing.T) {
	r := registry(t, passmgr.Plugin{Extensions: []passmgr.Extension{
		{At: passmgr.LoopOptimizerEnd, Passes: "l,l"}, {At: passmgr.PipelineStart, Passes: "s"},
	}})
	p, err := r.Parse("preset<1>", nil)
	require.NoError(t, err)
	require.Equal(t, "cgscc(s),function(f,loop(l,l))", p.String())
}

func TestBadPlugins(t *testing.T) {
	pass := func(name string) []passmgr.Pass {
		return []passmgr.Pass{passmgr.ModulePass{Name: name, Run: idle[*passmgr.Context, *ir.Module]}}
	}
	for want, plugin := range map[string]passmgr.Plugin{
		"plugin 'mine': the name 'f' is already taken by plugin 'levels'": {Name: "mine", Passes: pass("f")},
		"the name 'loop' is already taken":                                {Passes: pass("loop")},
		"the name 'twice' is already taken":                               {Passes: append(pass("twice"), pass("twice")...)},
		"'my pass' cannot be a name":                                      {Passes: pass("my pass")},
		"must have either Run or Setup":                                   {Passes: []passmgr.Pass{passmgr.ModulePass{Name: "x"}}},
		"unknown extension point 'soon'":                                  {Extensions: []passmgr.Extension{{At: "soon"}}},
		"reads the option -count as bool, but pass 'tunable' as uint": {Passes: []passmgr.Pass{passmgr.ModulePass{
			Name: "x", Setup: func(s *passmgr.Setup) passmgr.ModuleFunc { s.Options.Bool("count", false, ""); return nil },
		}}},
	} {
		_, err := passmgr.NewRegistry(levels(), plugin)
		require.ErrorContains(t, err, want)
	}
}

// What the parser accepts prints as a text that reads back the same.
func FuzzParse(f *testing.F) {
	for text := range nestings {
		f.Add(text)
	}
	r := registry(f)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := r.Parse(text, nil)
		if err != nil {
			return
		}
		again, err := r.Parse(p.String(), nil)
		require.NoError(t, err)
		require.Equal(t, p.String(), again.String())
		require.NoError(t, p.Run(t.Context(), module(2), passmgr.Config{}))
	})
}
