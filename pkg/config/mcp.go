package config

// MCPServer is one entry of `mcp`.
type MCPServer struct {
	Command []string          `json:"command" help:"the program of a server on stdio, with its arguments"`
	Env     map[string]string `json:"env" help:"variables added to its environment"`
	Cwd     string            `json:"cwd" help:"its folder, or \"project\" for one server in each project; your home by default"`
	URL     string            `json:"url" help:"the address of a server on streamable HTTP"`
	Headers map[string]string `json:"headers" help:"headers added to each request"`
	Allow   []string          `json:"allow" help:"the names of its tools that run unasked"`
	Timeout float64           `json:"timeout" help:"seconds that it has to start, and for each call; 60 by default"`
}
