package cost

import "testing"

func TestIsLocal(t *testing.T) {
	t.Parallel()
	for served, want := range map[[2]string]bool{
		{"ollama", "qwen3:8b"}:           true,
		{"LM-Studio", "glm-5"}:           true,
		{"llama.cpp", "model.gguf"}:      true,
		{"ollama", "glm-5:cloud"}:        false,
		{"ollama", "gpt-oss:120b-cloud"}: false,
		{"ollama-cloud", "glm-5"}:        false,
		{"local-proxy", "gpt-5.5"}:       false,
		{"", "glm-5"}:                    false,
	} {
		if IsLocal(served[0], served[1]) != want {
			t.Errorf("%q: want %v", served, want)
		}
	}
}
