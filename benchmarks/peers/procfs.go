// Times Prometheus procfs, which reads each port's counters/ folder and a few attributes.
//
//	procfs SECONDS
//
// Prints the number of devices and the mean nanoseconds of one pass over them.
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/prometheus/procfs/sysfs"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	limit := must(time.ParseDuration(os.Args[1] + "s"))
	fs := must(sysfs.NewFS("/sys"))
	devices := len(must(fs.InfiniBandClass()))
	passes := int64(0)
	start := time.Now()
	for ; passes == 0 || time.Since(start) < limit; passes++ {
		must(fs.InfiniBandClass())
	}
	fmt.Println(devices, time.Since(start).Nanoseconds()/passes)
}
