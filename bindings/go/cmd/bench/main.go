// Times wmsm beside gnark-crypto and gnark on BN254, and checks every result.
//
//	go run ./cmd/bench -log-n 16,20 -devices gpu,cpu
//
// It prints medians in milliseconds. A proof includes gnark's solver, whose time is also given alone,
// and ours includes verification.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	gnark "github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"

	"wmsm"
	"wmsm/groth16"
)

var (
	sizes   = flag.String("log-n", "16,20", "sizes, as powers of two")
	devices = flag.String("devices", "gpu,cpu", "where wmsm runs")
	work    = flag.String("work", "msm,proof", "what to time")
	runs    = flag.Int("runs", 5, "the fewest timed runs")
	least   = flag.Duration("time", 300*time.Millisecond, "the least time to warm up for, and to measure for")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// measure prints the median time of run. What run returns checks its result, outside that time.
func measure(what string, logN int, run func() (right func() bool)) {
	once := func() time.Duration {
		start := time.Now()
		right := run()
		took := time.Since(start)
		if !right() {
			log.Fatalf("%s gave a wrong result", what)
		}
		return took
	}
	if strings.Contains(what, "gpu") { // it compiles in its first run, and raises its clock in the next
		once()
		for start := time.Now(); time.Since(start) < *least; {
			once()
		}
	}
	var times []time.Duration
	for start := time.Now(); len(times) < *runs || time.Since(start) < *least; {
		times = append(times, once())
	}
	slices.Sort(times)
	fmt.Printf("2^%-3d %-32s %10.2f ms  (%d runs)\n", logN, what, times[(len(times)-1)/2].Seconds()*1e3, len(times))
}

func timeSums(ctx context.Context, engines map[string]*wmsm.Engine, logN int) {
	logarithms, scalars := make(fr.Vector, 1<<logN), make(fr.Vector, 1<<logN)
	logarithms.MustSetRandom()
	scalars.MustSetRandom()
	_, _, g, _ := bn254.Generators()
	points := bn254.BatchScalarMultiplicationG1(&g, logarithms)
	expected := bn254.BatchScalarMultiplicationG1(&g, []fr.Element{logarithms.InnerProduct(scalars)})[0]
	check := func(sum bn254.G1Affine) func() bool { return func() bool { return sum == expected } }

	for _, device := range strings.Split(*devices, ",") {
		bases := must(wmsm.LoadBases[bn254.G1Affine, fr.Element](ctx, engines[device], points))
		measure("MSM, wmsm "+device+", loaded bases", logN, func() func() bool {
			return check(must(bases.MultiExp(ctx, scalars)))
		})
		bases.Close()
		measure("MSM, wmsm "+device+", bare slices", logN, func() func() bool {
			return check(must(wmsm.MultiExp(ctx, engines[device], points, scalars)))
		})
	}
	measure("MSM, gnark-crypto", logN, func() func() bool {
		return check(*must(new(bn254.G1Affine).MultiExp(points, scalars, ecc.MultiExpConfig{})))
	})
}

// chains fills a domain with 64 chains of products, so that the wires are uniform.
type chains struct {
	Start       frontend.Variable `gnark:",public"`
	constraints int
}

func (c *chains) Define(api frontend.API) error {
	ends := slices.Repeat([]frontend.Variable{c.Start}, 64)
	for i := range c.constraints {
		ends[i%64] = api.Mul(api.Add(ends[i%64], i), api.Add(ends[i%64], 1))
	}
	return nil
}

func timeProofs(ctx context.Context, engines map[string]*wmsm.Engine, logN int) {
	field := ecc.BN254.ScalarField()
	circuit := must(frontend.Compile(field, r1cs.NewBuilder, &chains{constraints: 1<<logN - 1}))
	pk, vk, err := gnark.Setup(circuit)
	must(pk, err)
	witness := must(frontend.NewWitness(&chains{Start: 7}, field))
	check := func(proof gnark.Proof) func() bool {
		return func() bool { return gnark.Verify(proof, vk, witness) == nil }
	}

	measure("gnark's solver", logN, func() func() bool {
		_, err := circuit.Solve(witness)
		return func() bool { return err == nil }
	})
	for _, device := range strings.Split(*devices, ",") {
		prover := must(groth16.NewProver(ctx, engines[device], circuit, pk, vk))
		measure("proof, wmsm "+device, logN, func() func() bool { return check(must(prover.Prove(ctx, witness))) })
		prover.Close()
	}
	measure("proof, gnark", logN, func() func() bool { return check(must(gnark.Prove(circuit, pk, witness))) })
}

func main() {
	flag.Parse()
	logger.Disable()
	engines := map[string]*wmsm.Engine{
		"gpu": must(wmsm.New(wmsm.Options{Device: wmsm.GPU})),
		"cpu": must(wmsm.New(wmsm.Options{Device: wmsm.CPU})),
	}
	var adapter string
	ctx := wmsm.WithReports(context.Background(), func(report wmsm.Report) {
		if report.OnGPU && report.Adapter != adapter {
			adapter = report.Adapter
			fmt.Println("gpu:", adapter)
		}
	})
	for _, size := range strings.Split(*sizes, ",") {
		if strings.Contains(*work, "msm") {
			timeSums(ctx, engines, must(strconv.Atoi(size)))
		}
		if strings.Contains(*work, "proof") {
			timeProofs(ctx, engines, must(strconv.Atoi(size)))
		}
	}
}
