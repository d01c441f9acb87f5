// Validate simulates completely random vectors, computes their Wasserstein
// distances and index of dependence, and checks each against the other. Run
// `validate help`, or read docs/commands.md.
//
// The command turns flags into calls of the library, and its answers into records
// of package internal/results. It holds no mathematics.
//
// # Adding a command
//
// Write a method of app that returns a cobra.Command, in a file of its own, and
// list it in app.root:
//
//	func (a *app) exampleCommand() *cobra.Command {
//		cmd := &cobra.Command{Use: "example MODEL", Short: "...", Args: arguments(1, 1)}
//		draws := wholeFlag(cmd, "draws", "n", 1000, 1, maxDraws, "number of draws")
//		a.resultFlags(cmd) // --format, --out, --workers, --quiet
//		a.seedFlag(cmd)
//		a.plotFlag(cmd)
//		cmd.RunE = func(cmd *cobra.Command, args []string) error {
//			return a.deliver(cmd.Context(), func() ([]results.Record, error) {
//				body, err := compute(cmd.Context(), args[0], *draws, a.seed, a.workers, a.progress.update)
//				return []results.Record{{Meta: a.meta("example"), Body: body}}, err
//			})
//		}
//		return cmd
//	}
//
// A command whose usage starts with MODEL gets --set and @FILE, and reads its model
// with app.parseModel.
//
// A command declares only the flags that apply to it, and the flag types of
// flags.go refuse values out of range. app.deliver checks the outputs before the
// work, stops on Ctrl-C, writes the records in the chosen format, serves --plot
// through report.Figure, and sets the exit status from any verdicts. Several records
// of one job go through results.Enumerate first. Package results says how a new
// kind of record gets its table, JSON and CSV. For other files, see target.
package main
