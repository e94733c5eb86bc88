package cost

import (
	"slices"
	"strings"
)

// MaxRecordedUSD is the largest cost that an agent may record for one request.
const MaxRecordedUSD = 100_000

// localProviders are written without the signs that spellings differ in.
var (
	localProviders = strings.Fields("local localai ollama ollamachat lmstudio llamacpp llamaserver llamaswap llamafile vllm hostedvllm mlx omlx jan")
	withoutSigns   = strings.NewReplacer("-", "", "_", "", ".", "")
)

// IsLocal reports whether an agent's name for a provider stands for a server on the user's own
// machine. Ollama also passes requests on to its cloud, which the model's id then says.
func IsLocal(provider, model string) bool {
	model = foldID(model)
	isCloud := strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud")
	return !isCloud && slices.Contains(localProviders, withoutSigns.Replace(foldID(provider)))
}

// FreeSuffix ends the id of a model that OpenRouter serves at no charge.
const FreeSuffix = ":free"

// CutFree returns an id without FreeSuffix, and whether it had that.
func CutFree(id string) (rest string, isFree bool) { return strings.CutSuffix(foldID(id), FreeSuffix) }

// usualRatios share a recorded cost among a request's tokens.
var usualRatios = Rates{Input: 1, CacheWrite5m: 1.25, CacheWrite1h: 2, CacheRead: 0.1, Output: 5}

// Unlisted returns a model that no table prices. Each of its requests costs what
// Terms.RecordedRate says, which is nothing for a local or a free model.
func Unlisted(id string, isLocal bool) *Model {
	if isLocal {
		id = "local/" + id // It is not the model that a vendor sells under that id.
	}
	return &Model{ID: id, Vendor: OtherVendor, Periods: []Period{{Rates: usualRatios}}, source: fromAgent}
}

// IsUnlisted reports whether Unlisted made the model.
func (m *Model) IsUnlisted() bool { return m.source == fromAgent }

// RecordedRate returns the rate of input at which a usage of an Unlisted model costs some
// dollars. It is zero if the usage has no tokens.
func RecordedRate(dollars float64, u Usage) float64 {
	atOneDollar := usualRatios.Charge(u).Total()
	if atOneDollar == 0 {
		return 0
	}
	return dollars / atOneDollar
}
