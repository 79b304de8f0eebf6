package serve

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

// newBrowser starts the program that ASSAY_TEST_CHROMIUM names, or chromium. It can reach nothing but loopback.
func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("ASSAY_TEST_CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("there is no browser: ", err)
	}
	must(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(b.t, err)
	return value
}

func (b browser) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, not %q", expression, got, want)
	}
}

// wantShown looks at what is laid out, and so not into what is folded away.
func (b browser) wantShown(shown bool, texts ...string) {
	b.t.Helper()
	page := b.eval("document.body.innerText")
	for _, text := range texts {
		if strings.Contains(page, text) != shown {
			b.t.Errorf("%q should be shown: %t\n%s", text, shown, page)
		}
	}
}

// wantSound holds for every page: no name became an element, nothing was fetched, and it fits a phone.
// ASSAY_TEST_SCREENSHOTS names a folder for pictures of it.
func (b browser) wantSound(name string) {
	b.t.Helper()
	b.want(`document.querySelectorAll("img, script, b").length + performance.getEntriesByType("resource").length`, "0")
	for suffix, width := range map[string]int64{"-phone": 380, "": 1200} {
		b.do(chromedp.EmulateViewport(width, 600))
		b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
		if folder := os.Getenv("ASSAY_TEST_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(folder, name+suffix+".png"), picture, 0o600))
		}
	}
}

func TestPagesInABrowser(t *testing.T) {
	b := newBrowser(t)
	const markup = `</title><img src=x><b>&amp;`
	s := newSite(t, rarely)
	s.write("orders.yaml", "file: orders.csv\nexpect:\n- primary_key: id\n- accepted_values: {column: id, values: [1, 2, '"+markup+"']}\n  name: '"+markup+"'")
	address := s.start()
	s.wantRun(plan.Passed)
	s.wantRun(plan.Passed)
	s.write("orders.csv", "id\n1\n1\n3\n")
	s.wantRun(plan.Failed)

	b.do(chromedp.Navigate(address))
	b.wantShown(true, "rare", "FAILED", "1 key occurs more than once", markup)
	b.want(`[...document.querySelectorAll(".runs a")].map(a => a.className)`, "pass,pass,fail")
	b.wantSound("status")

	b.do(chromedp.Navigate(b.eval(`document.querySelector(".issues a").href`)))
	b.want(`document.title + " " + document.querySelector(":target h2").innerText.split("/").pop()`, "FAILED · assay orders.csv")
	b.wantShown(true, "rare, run 3", "1 passed, 2 failed", "duplicate_keys 1", "columns [id]", "[1, 2, "+markup+"]")
	b.want(`[...document.querySelectorAll(".attention")[0].querySelectorAll("circle")].map(c => c.classList + " " + c.getAttribute("cy"))`, "pass 24,pass 24,fail 4")
	b.want(`getComputedStyle(document.querySelector("h1")).color == getComputedStyle(document.querySelector("circle.fail")).fill`, "true")
	b.wantShown(false, "HAVING")
	b.do(chromedp.Click(".attention summary"))
	b.wantShown(true, "The SQL that ran", "HAVING COUNT(*) > 1")
	b.wantSound("run")
	b.want(`document.querySelector(".brand a").href`, address+"/")

	// The report is whole as a file too.
	var page strings.Builder
	must(t, report.HTML(&page, s.jobs[0].snapshot().latest.Report))
	s.write("report.html", page.String())
	b.do(chromedp.Navigate("file://" + filepath.Join(s.folder, "report.html")))
	b.wantShown(true, "FAILED", markup)
	b.wantShown(false, "Trend")
	b.wantSound("report")
}
