// Aide is the host of aide.nvim. Neovim starts it; it is not meant to be run by hand.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"aide/pkg/host"
	"aide/pkg/manifest"
	"aide/pkg/provider"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "aide:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	defer stop()
	switch {
	case len(args) == 0:
		// A write to a Neovim that has died must not end the host before its children.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		return host.Serve(ctx, os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == "provider":
		_, found, err := provider.New(nil, os.Getenv, nil).Default(ctx, "")
		fmt.Println(found)
		return err
	case len(args) == 2 && args[0] == "generate":
		return manifest.Write(args[1])
	}
	return errors.New("usage: aide | aide provider | aide generate CHECKOUT")
}
