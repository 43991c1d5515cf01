// Bench measures a hub binary from the outside, over HTTP on loopback, beside
// references: a fixed reply, Bleve, Postgres full text and a reverse proxy.
//
// It is a module of its own, so that the references stay out of the product and
// nothing of the product can be reached but through its API. Tables go to
// standard output as Markdown, and progress to standard error. A missed target
// is a row in a table; an unexpected reply fails the run. It reads /proc, so it
// needs Linux. docs/contribute/benchmarks.md describes the method.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
)

// inputs are the flags that every benchmark takes.
type inputs struct {
	Hub            string `required:"" type:"existingfile" placeholder:"BINARY" help:"The skillshub binary to measure."`
	Data           string `type:"existingdir" placeholder:"DIR" help:"A folder of sets, each with skills.jsonl and queries.jsonl."`
	EmbeddingModel string `placeholder:"NAME" help:"Also measure hybrid ranking, with this model."`
}

type commandLine struct {
	inputs

	Quality  qualityCommand  `cmd:"" help:"Measure ranking on every set."`
	Speed    speedCommand    `cmd:"" help:"Measure throughput, latency, start-up and memory beside the references."`
	Hybrid   hybridCommand   `cmd:"" help:"Measure hybrid searches, none repeated, beside an older binary."`
	Learning learningCommand `cmd:"" help:"Measure ranking and speed after use."`
	Memory   memoryCommand   `cmd:"" help:"Measure the memory that a large catalog and its uses take."`
	Gateway  gatewayCommand  `cmd:"" help:"Measure calls through the hub beside a reverse proxy."`
	Import   importCommand   `cmd:"" help:"Measure the import of an OpenAPI document."`
	Toolset  toolsetCommand  `cmd:"" help:"Measure a toolset's listing, and a typed call beside invoke_skill."`
	Usage    usageCommand    `cmd:"" help:"Measure a busy skill's usage beside a scan of the call log."`
	Sync     syncCommand     `cmd:"" help:"Count what git and hub sources download when nothing is new."`
}

// benchmark is a subcommand. Whatever it starts in the lab is stopped for it.
type benchmark interface {
	measure(ctx context.Context, lab *lab) (report, error)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	if len(os.Args) > 1 && os.Args[1] == referenceVerb {
		var reference referenceCommand
		parser := kong.Must(&reference)
		_, err := parser.Parse(os.Args[2:])
		parser.FatalIfErrorf(err)
		parser.FatalIfErrorf(reference.serve(ctx))
		return
	}

	var line commandLine
	parsed := kong.Parse(&line, kong.Name("bench"), kong.Description("Measure a Skills Hub binary over HTTP."))
	if line.Data == "" && slices.Contains([]string{"quality", "speed", "hybrid", "learning", "memory"}, parsed.Command()) {
		parsed.Fatalf("%s needs --data=DIR, a folder of sets", parsed.Command())
	}
	chosen := parsed.Selected().Target.Addr().Interface().(benchmark)
	parsed.FatalIfErrorf(run(ctx, chosen, line.inputs))
}

func run(ctx context.Context, chosen benchmark, in inputs) error {
	machine, err := hardware()
	if err != nil {
		return err
	}
	lab, err := openLab(in)
	if err != nil {
		return err
	}
	defer lab.close()

	result, err := chosen.measure(ctx, lab)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	_, err = os.Stdout.WriteString(append(result, machine).String())
	return err
}
