package cliagent

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"aide/pkg/text"
)

// maxArgument is Linux's limit on one argument.
const maxArgument = 128 << 10

// drivePlain runs any program that prints its answer.
func drivePlain(ctx context.Context, r *run) error {
	words, _, err := r.message(true)
	if err != nil {
		return err
	}
	command, err := r.command(ctx)
	if err != nil {
		return err
	}
	flag := map[bool]int{true: 1}
	command.Env = append(command.Env,
		"AIDE_READ_ONLY="+strconv.Itoa(flag[r.readOnly()]), "AIDE_NO_TOOLS="+strconv.Itoa(flag[r.effects == 0]), "AIDE_MODEL="+r.model)
	if r.settings.PromptVia == "argument" {
		if len(words) >= maxArgument {
			return fmt.Errorf("the prompt is over the %d KB that an argument holds; set prompt_via to stdin, or send less", maxArgument>>10)
		}
		if strings.HasPrefix(words, "-") {
			words = " " + words // or it would be read as an option
		}
		command.Argv, words = append(command.Argv, words), ""
	}
	c, err := r.start(command)
	if err != nil {
		return err
	}
	defer c.Stop()
	defer context.AfterFunc(ctx, c.Stop)()
	_, _ = c.Write([]byte(words))
	c.closeInput()

	var output strings.Builder
	for reader, said := bufio.NewReader(c.Stdout), 0; output.Len() < maxLine; {
		letter, _, err := reader.ReadRune()
		if err != nil {
			break
		}
		if output.WriteRune(letter); reader.Buffered() < 4 {
			r.heard()
			r.say(output.String()[said:])
			said = output.Len()
		}
	}
	switch {
	case output.Len() >= maxLine:
		r.saidWhole("")
		return fmt.Errorf("it printed more than the limit of %d MB", maxLine>>20)
	case c.ExitCode() != 0:
		return c.crash(output.String())
	case text.Blank(output.String()):
		return errors.New("it ended without printing an answer")
	}
	r.saidWhole(strings.TrimRight(text.Decode([]byte(output.String())), "\n"))
	return nil
}
