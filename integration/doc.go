// Package integration tests assay against real engines. See package harness for how they are chosen and started.
package integration
