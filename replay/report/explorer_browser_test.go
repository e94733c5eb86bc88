package report

import "github.com/chromedp/chromedp"

// save writes an explorer, and returns its address.
func (b browser) save(figures explorerFigures) string {
	b.Helper()
	return b.savePage(explorerPage{Title: "Test", Figures: figures}.write)
}

// open shows a page, and checks that its script ran to the end and drew only real numbers.
func (b browser) open(figures explorerFigures) {
	b.Helper()
	b.do(chromedp.Navigate(b.save(figures)))
	b.expect(`document.querySelector("tfoot tr") !== null`, "true")
	b.expect(`document.querySelector("main").outerHTML.match(/.{0,40}(NaN|undefined|Infinity|false<|null).{0,40}/)`, "null")
}
