// Loads each CDI spec that is named with CDI's own library, injects each of its devices into an
// empty container, and prints the file, the device and the nodes that the container gets.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/container-orchestrated-devices/container-device-interface/pkg/cdi"
	"github.com/container-orchestrated-devices/container-device-interface/schema"
	oci "github.com/opencontainers/runtime-spec/specs-go"
)

func main() {
	for _, file := range os.Args[1:] {
		check(file, schema.BuiltinSchema().ValidateFile(file))
		spec, err := cdi.ReadSpec(file, 0)
		check(file, err)
		for _, device := range spec.Devices {
			container := &oci.Spec{}
			check(file, spec.GetDevice(device.Name).ApplyEdits(container))
			fmt.Print(filepath.Base(file), " ", device.Name)
			for _, node := range container.Linux.Devices {
				fmt.Printf(" %s=%d:%d", filepath.Base(node.Path), node.Major, node.Minor)
			}
			fmt.Println()
		}
	}
}

func check(file string, err error) {
	if err != nil {
		log.Fatal(file, ": ", err)
	}
}
