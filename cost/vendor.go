package cost

import (
	"slices"
	"strings"
	"time"
)

// Vendor is who sells a model, which decides how fresh tokens are billed.
type Vendor uint8

// The vendors. A model from a user's file may have none.
const (
	Anthropic Vendor = iota + 1
	OpenAI
	// OtherVendor is known to be none of the others.
	OtherVendor
	Google
)

// VendorRules is what holds for all of a vendor's models, unless a model's row says otherwise.
type VendorRules struct {
	// ChoosesLifetime is set if a request says what to write to the cache, and whether
	// for five minutes or for an hour.
	ChoosesLifetime bool
	// NoSubscription is set if no subscription whose limits are followed pays for its models.
	NoSubscription bool
	// MessageFraming is the billed tokens that enclose a request's new message, and
	// ResultFraming those that enclose each result in it after the first.
	MessageFraming, ResultFraming float64

	// name is the value of "provider" in a price file, and idWords are what its models' ids contain.
	name      string
	idWords   []string
	tokenizer Tokenizer
	// automatic and lifetime are as in CacheRules. paidLifetime, if set, holds for a model that charges for writes.
	automatic              bool
	lifetime, paidLifetime time.Duration
	// writeKey is what a price file usually calls the rate of a write, if not cache_write_5m.
	writeKey string
	// ratios are the usual rates for each dollar of input, if the cache has prices of its own.
	ratios Rates
}

// vendors has a row for each Vendor, and one for none. OpenAI promises 30 minutes where it
// charges for writes, and otherwise speaks of five to ten. Google states no lifetime. Its cache
// and those of other vendors are taken to be like the latter.
var vendors = [...]VendorRules{
	0: {lifetime: 5 * time.Minute},
	Anthropic: {
		name:            "anthropic",
		idWords:         []string{"claude"},
		tokenizer:       ClaudeNew,
		ChoosesLifetime: true,
		lifetime:        5 * time.Minute,
		ratios:          Rates{Input: 1, CacheWrite5m: 1.25, CacheWrite1h: 2, CacheRead: 0.1},
		MessageFraming:  15,
		ResultFraming:   35,
	},
	OpenAI: {
		name:           "openai",
		idWords:        []string{"gpt", "codex"},
		tokenizer:      GPT,
		automatic:      true,
		lifetime:       10 * time.Minute,
		paidLifetime:   30 * time.Minute,
		writeKey:       "cache_write_30m",
		MessageFraming: 10,
		ResultFraming:  10,
	},
	OtherVendor: {name: "other", NoSubscription: true, automatic: true, lifetime: 10 * time.Minute},
	// Google states no lifetime for its cache, so the one here is an assumption.
	Google: {
		name:           "google",
		idWords:        []string{"gemini"},
		tokenizer:      Gemini,
		NoSubscription: true,
		automatic:      true,
		lifetime:       10 * time.Minute,
	},
}

// Rules returns the vendor's row, which must not be changed.
func (v Vendor) Rules() *VendorRules { return &vendors[v] }

// vendorWith returns the first vendor whose row passes a test, or zero.
func vendorWith(test func(VendorRules) bool) Vendor {
	return Vendor(max(0, slices.IndexFunc(vendors[:], test)))
}

// vendorNamed takes the value of "provider". It returns zero for one that is not known.
func vendorNamed(name string) Vendor {
	return vendorWith(func(v VendorRules) bool { return v.name == strings.ToLower(name) })
}

// vendorOf guesses the vendor from a model's id. It returns zero if it cannot.
func vendorOf(id string) Vendor {
	isInID := func(word string) bool { return strings.Contains(id, word) }
	return vendorWith(func(v VendorRules) bool { return slices.ContainsFunc(v.idWords, isInID) })
}
