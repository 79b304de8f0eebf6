// Package jsonschema holds the JSON Schemas that let an editor complete and check contracts and assay.yaml.
package jsonschema

import _ "embed" // for the schemas

// Contract is the schema of one contract.
//
//go:embed contract.json
var Contract string

// Config is the schema of assay.yaml.
//
//go:embed config.json
var Config string
