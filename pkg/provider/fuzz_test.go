package provider

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"charm.land/catwalk/pkg/embedded"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// pieces reads its text in random lengths.
type pieces struct {
	io.Reader
	random *rand.Rand
}

func inPieces(text string, seed uint64) io.Reader {
	return pieces{strings.NewReader(text), rand.New(rand.NewPCG(seed, 0))}
}

func (p pieces) Read(buffer []byte) (int, error) {
	return p.Reader.Read(buffer[:min(len(buffer), 1+p.random.IntN(1<<p.random.IntN(8)))])
}

func decode(w wire.Wire, body io.Reader) outcome {
	builder := wire.NewBuilder(llm.Request{}, func(llm.Event) {})
	err := wire.Read(w, body, builder)
	return outcome{Reply: builder.Reply("/", err != nil), err: err}
}

// FuzzDecoders holds that no body panics, that its cutting changes nothing, and that any reply can be sent back.
func FuzzDecoders(f *testing.F) {
	for kind := range wires {
		f.Add(fixture(f, kind+".stream"), uint64(1))
		f.Add(fixture(f, kind+".json"), uint64(2))
	}
	f.Add(events(delta(`"reasoning_details":[null,{"index":{}},{"type":[]}]`), "[DONE]"), uint64(3))
	f.Fuzz(func(t *testing.T, body string, seed uint64) {
		for kind := range wires {
			v, _ := vendorNamed(kind)
			whole, cut := decode(v.wire, strings.NewReader(body)), decode(v.wire, inPieces(body, seed))
			equal(t, []any{cut.Message.Text(), cut.calls(), cut.Usage, cut.Stop}, []any{whole.Message.Text(), whole.calls(), whole.Usage, whole.Stop})
			options := &wire.Options{Origin: "/"}
			prepared, err := wire.Prepare(options, answered(t, withTools("f"), whole.Reply))
			check(t, err)
			_, err = wire.Encode(v.wire, options, prepared)
			check(t, err)
		}
	})
}

func BenchmarkParseTheCatalogue(b *testing.B) {
	for b.Loop() {
		embedded.GetAll()
	}
}

func BenchmarkDecodeAThousandChunks(b *testing.B) {
	const chunk = `{"id":"chatcmpl-0123456789","object":"chat.completion.chunk","created":1,"model":"m",` +
		`"choices":[{"index":0,"delta":{"content":" word"},"finish_reason":null}]}`
	v, _ := vendorNamed("openai_compat")
	body := strings.Repeat(events(chunk), 1000)
	for b.Loop() {
		decode(v.wire, strings.NewReader(body))
	}
}
