// Growth shows how opt's time grows on generated code, which has thousands of one thing in a function.
//
//	go run ./test/growth -opt=BINARY [-passes=PIPELINE] [-keep=FOLDER] [SHAPE...]
//
// It runs each shape at two sizes, ten times apart, and prints the CPU time of both. A ratio near 10 is linear,
// and one near 100 quadratic.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var (
	opt    = flag.String("opt", "opt", "the command to time")
	passes = flag.String("passes", "default<O3>", "the pipeline")
	keep   = flag.String("keep", "", "a folder to leave the larger modules in")
	limit  = flag.Duration("limit", time.Minute, "when to give up on a run")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = shapeNames()
	}
	for _, name := range names {
		if err := measure(name); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func measure(name string) error {
	s, err := readShape(name)
	if err != nil {
		return err
	}
	module := s.module(10 * s.size)
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, name+".ll"), []byte(module), 0o666); err != nil {
			return err
		}
	}
	small, _, err := cpuTime(s.module(s.size))
	if err != nil {
		return err
	}
	large, finished, err := cpuTime(module)
	if err != nil {
		return err
	}
	row := fmt.Sprintf("%-22s n=%-6d %6.2f s %6.1fx", name, 10*s.size, large.Seconds(), large.Seconds()/small.Seconds())
	if !finished {
		row += " and not finished"
	}
	fmt.Println(row)
	return nil
}

func cpuTime(module string) (spent time.Duration, finished bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	command := exec.CommandContext(ctx, *opt, "-disable-output", "-passes="+*passes)
	command.Stdin, command.Stderr = strings.NewReader(module), os.Stderr
	if err := command.Run(); err != nil && (ctx.Err() == nil || command.ProcessState == nil) {
		return 0, false, err
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), ctx.Err() == nil, nil
}
