package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/serve"
)

type serveFlags struct {
	configFlag
	listen, logFormat string
	runAtStart        bool
}

func newServe() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the schedules of assay.yaml",
		Long: `Run the schedules of assay.yaml until stopped. Every run is recorded, and an alert is sent when a table starts
failing, cannot be checked, or recovers. A status page, /metrics and /healthz are served over HTTP.`,
		Example: "  assay serve\n  assay serve --config /etc/assay/assay.yaml --listen :9470 --run-at-start",
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	f.addTo(cmd)
	cmd.Flags().StringVar(&f.listen, "listen", "", "serve HTTP on `HOST:PORT` (default as configured, or "+config.DefaultListen+")")
	cmd.Flags().BoolVar(&f.runAtStart, "run-at-start", false, "also run every schedule once right away")
	choiceFlag(cmd, &f.logFormat, "log-format", "", "how to write the log (default text on a terminal, and json elsewhere)", textFormat, jsonFormat)
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, _ []string) error {
	settings, err := f.loadConfig()
	switch {
	case err != nil:
		return err
	case settings.Path == "":
		return errors.New("there is no " + config.DefaultPath + " here: see --config")
	case len(settings.Schedules) == 0:
		return fmt.Errorf("%s has no schedules", settings.Path)
	}
	address := cmp.Or(f.listen, settings.Listen)
	if err := config.ValidateListen(address); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	server, err := serve.New(cmd.Context(), serve.Options{
		Config: settings, Log: f.logger(cmd.ErrOrStderr()), RunAtStart: f.runAtStart, Redact: withoutCredentials,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w (--listen takes another port)", err)
	}
	defer listener.Close()
	if err := server.Run(cmd.Context(), listener); err != nil {
		return incomplete(err)
	}
	return nil
}

func (f *serveFlags) logger(w io.Writer) *slog.Logger {
	if f.logFormat == textFormat || f.logFormat == "" && terminalOf(w) != nil {
		return slog.New(slog.NewTextHandler(w, nil))
	}
	return slog.New(slog.NewJSONHandler(w, nil))
}
