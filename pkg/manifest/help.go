package manifest

import (
	_ "embed"
	"fmt"
	"strings"

	"aide/pkg/config"
	"aide/pkg/engine"
)

//go:embed help.txt
var helpTemplate string

const helpWidth = 78

func help() string {
	var commands, options strings.Builder
	for _, spec := range engine.Specs() {
		usage := ":AI" + spec.Name
		if spec.Range {
			usage = ":[range]AI" + spec.Name
		}
		if spec.Bang {
			usage += "[!]"
		}
		entry(&commands, usage+" "+spec.Args, ":AI"+spec.Name, fmt.Sprintf("%s. Lua: `%s()`.", sentence(spec.Help), spec.Op))
	}
	describe(&options, "", config.Describe(), config.Plain(config.Default()))
	return strings.NewReplacer("{{commands}}\n", commands.String(), "{{options}}\n", options.String()).Replace(helpTemplate)
}

func sentence(help string) string { return strings.ToUpper(help[:1]) + help[1:] }

// entry writes a heading with its tag, and a wrapped body.
func entry(out *strings.Builder, heading, tag, body string) {
	heading, tag = strings.TrimSpace(heading), "*"+tag+"*"
	if len(heading)+len(tag) >= helpWidth {
		fmt.Fprintf(out, "%*s\n%s\n", helpWidth, tag, heading)
	} else {
		fmt.Fprintf(out, "%s%*s\n", heading, helpWidth-len(heading), tag)
	}
	line := "   "
	for word := range strings.FieldsSeq(body) {
		if len(line)+len(word) >= helpWidth {
			out.WriteString(line + "\n")
			line = "   "
		}
		line += " " + word
	}
	out.WriteString(line + "\n\n")
}

func describe(out *strings.Builder, path string, schema *config.Schema, defaults any) {
	given, _ := defaults.(map[string]any)
	for _, name := range schema.Order {
		option, value := schema.Fields[name], given[name]
		body := sentence(option.Help) + "."
		if enum := choices(option); enum != "" {
			body += " One of " + enum + "."
		}
		if value != nil && value != "" && value != 0.0 && option.Kind != "record" {
			body += " Default: " + strings.Join(strings.Fields(config.LuaValue(value, "")), " ")
		}
		entry(out, path+name+" ("+kind(option)+")", "aide-"+strings.ReplaceAll(path+name, "{name}.", ""), body)
		switch {
		case option.Kind == "record":
			describe(out, path+name+".", option, value)
		case option.Kind == "map" && option.Item.Kind == "record":
			describe(out, path+name+".{name}.", option.Item, nil)
		}
	}
}

func choices(option *config.Schema) string {
	if option.Item != nil {
		option = option.Item
	}
	if len(option.Enum) == 0 {
		return ""
	}
	return `"` + strings.Join(option.Enum, `", "`) + `"`
}

func kind(option *config.Schema) string {
	switch option.Kind {
	case "record", "map":
		return "table"
	case "union":
		var kinds []string
		for _, one := range option.OneOf {
			kinds = append(kinds, kind(one))
		}
		return strings.Join(kinds, " or ")
	}
	return option.Kind
}
