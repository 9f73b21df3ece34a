// Sums and proves with wmsm, and checks both with gnark. Give it "gpu" to insist on the GPU.
package main

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"os"
	"slices"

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

type cubic struct {
	Root frontend.Variable
	Cube frontend.Variable `gnark:",public"`
}

func (c *cubic) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root, c.Root), c.Cube)
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	logger.Disable()
	var options wmsm.Options
	if slices.Contains(os.Args, "gpu") {
		options.Device = wmsm.GPU
	}
	engine := must(wmsm.New(options))
	defer engine.Close()
	device := "the CPU"
	ctx := wmsm.WithReports(context.Background(), func(report wmsm.Report) {
		if report.OnGPU {
			device = report.Adapter
		}
	})

	_, _, g, _ := bn254.Generators()
	sum := must(wmsm.MultiExp(ctx, engine, []bn254.G1Affine{g, g}, []fr.Element{fr.NewElement(2), fr.NewElement(3)}))
	if !sum.Equal(g.ScalarMultiplicationBase(big.NewInt(5))) {
		log.Fatal("2 G + 3 G is not 5 G")
	}

	field := ecc.BN254.ScalarField()
	circuit := must(frontend.Compile(field, r1cs.NewBuilder, new(cubic)))
	provingKey, verifyingKey, err := gnark.Setup(circuit)
	if err != nil {
		log.Fatal(err)
	}
	witness := must(frontend.NewWitness(&cubic{Root: 3, Cube: 27}, field))

	prover := must(groth16.NewProver(ctx, engine, circuit, provingKey, verifyingKey))
	defer prover.Close()
	proof := must(prover.Prove(ctx, witness))
	if err := gnark.Verify(proof, verifyingKey, must(witness.Public())); err != nil {
		log.Fatal(err)
	}
	fmt.Println("verified: a sum and a proof on", device)
}
