package tool

import (
	"encoding/json"
	"slices"
	"testing"

	"aide/pkg/config"
)

func TestRememberCostsEachRequestLittle(t *testing.T) {
	all := All(config.Default())
	definition, err := json.Marshal(all[slices.Index(Names(all), rememberTool)].Tool)
	if t.Log(len(definition), "bytes"); err != nil || len(definition) >= 400 {
		t.Errorf("%s: %v", definition, err)
	}
}
