package config

// View holds the options that Lua reads itself, so that a window opens in the tick of its command.
type View struct {
	Chat            Chat     `json:"chat" lenient:"" help:"the chat's windows"`
	Answer          Float    `json:"answer" lenient:"" help:"the float of one-shot answers"`
	Show            Split    `json:"show" lenient:"" help:"the split of :AIShow"`
	Language        Language `json:"language" lenient:"" help:"the languages of :AITranslate, :AIGloss and :AIWord"`
	Keys            AllKeys  `json:"keys" lenient:"" help:"each takes a key, a list of keys, or false"`
	SpinnerInterval int      `json:"spinner_interval" min:"16" lenient:"" help:"milliseconds between the spinner's frames"`
}

// Split places a window beside the others. Sizes under 1 are shares of the screen.
type Split struct {
	Side   string  `json:"side" enum:"right|left|above|below" help:"where the split opens"`
	Width  float64 `json:"width" min:"0.05" help:"columns, or a share of the screen, at the left or right"`
	Height float64 `json:"height" min:"0.05" help:"lines, or a share of the screen, above or below"`
}

// Float places a window over the others.
type Float struct {
	Width  float64 `json:"width" min:"0.05" help:"columns, or a share of the screen"`
	Height float64 `json:"height" min:"0.05" help:"lines, or a share of the screen"`
	Border string  `json:"border" enum:"none|single|double|rounded|solid|shadow" help:"the border's style"`
}

// Chat is the look of the chat.
type Chat struct {
	Split
	InputHeight int    `json:"input_height" min:"1" help:"lines of the input pane"`
	Placeholder string `json:"placeholder" help:"shown in the empty input pane"`
	Markdown    string `json:"markdown" enum:"auto|builtin|off" help:"auto uses render-markdown.nvim when it is there"`
	Popup       Float  `json:"popup" help:"the float of :AIPopChat"`
}

// AllKeys are the keys of each place.
type AllKeys struct {
	Review ReviewKeys `json:"review" help:"in your own buffers, while a change waits"`
	Panel  PanelKeys  `json:"panel" help:"in aide's lists, diffs and approvals"`
	Chat   ChatKeys   `json:"chat" help:"in a conversation pane"`
	List   ListKeys   `json:"list" help:"in the list of chats and the tree of files"`
	Input  InputKeys  `json:"input" help:"in an input pane"`
}

// ChatKeys act in a conversation pane.
type ChatKeys struct {
	Input    Keys `json:"input" help:"go to the input pane"`
	Stop     Keys `json:"stop" help:"stop the reply"`
	Reset    Keys `json:"reset" help:"start a new chat"`
	Close    Keys `json:"close" help:"close the windows"`
	Dismiss  Keys `json:"dismiss" help:"close the windows, where they float"`
	Yank     Keys `json:"yank" help:"yank the code block"`
	Propose  Keys `json:"propose" help:"propose the code block as an edit"`
	Jump     Keys `json:"jump" help:"go to the path:line under the cursor"`
	ToChat   Keys `json:"to_chat" help:"move the answer into the chat"`
	Fork     Keys `json:"fork" help:"branch the chat here; on your own message, edit it"`
	Retry    Keys `json:"retry" help:"ask for this reply again"`
	Next     Keys `json:"next" help:"show the next answer"`
	Previous Keys `json:"previous" help:"show the previous answer"`
}

// ListKeys act in the list of chats and the tree of files.
type ListKeys struct {
	Open   Keys `json:"open" help:"resume the chat, or open the folder"`
	Search Keys `json:"search" help:"search the chats"`
	Rename Keys `json:"rename" help:"rename the chat"`
	Delete Keys `json:"delete" help:"delete the chat"`
	Toggle Keys `json:"toggle" help:"attach or remove the file or folder"`
	Pin    Keys `json:"pin" help:"pin the file or folder"`
	All    Keys `json:"all" help:"attach every file, or list every project's chats"`
	None   Keys `json:"none" help:"remove every file"`
	Close  Keys `json:"close" help:"close the list"`
}

// InputKeys act in an input pane. Those that type a character act in Normal mode alone.
type InputKeys struct {
	Send    Keys `json:"send" help:"send the message"`
	Newline Keys `json:"newline" help:"break the line"`
	Stop    Keys `json:"stop" help:"stop the reply"`
	Reset   Keys `json:"reset" help:"start a new chat"`
	Close   Keys `json:"close" help:"close the windows"`
}

// DefaultView returns the defaults that the manifest carries to Lua.
func DefaultView() View {
	stop, reset, closing := Keys{"<C-c>"}, Keys{"<C-l>"}, Keys{"q", "<C-q>"}
	return View{
		Chat: Chat{
			Split:       Split{Side: "right", Width: 0.42, Height: 0.45},
			InputHeight: 3, Placeholder: "Ask anything…", Markdown: "auto",
			Popup: Float{Width: 0.82, Height: 0.8, Border: "rounded"},
		},
		Answer:          Float{Width: 90, Height: 0.7, Border: "rounded"},
		Show:            Split{Side: "below", Width: 0.42, Height: 0.35},
		Language:        Language{Pair: Pair{"auto", "en"}, ContextLines: 5, LearnerLevel: "intermediate"},
		SpinnerInterval: 120,
		Keys: AllKeys{
			Review: defaultReviewKeys(), Panel: defaultPanelKeys(),
			Chat: ChatKeys{
				Input: Keys{"i", "<CR>"}, Stop: stop, Reset: reset, Close: closing, Dismiss: Keys{"<Esc>"},
				Yank: Keys{"gy"}, Propose: Keys{"ga"}, Next: Keys{"]a"}, Previous: Keys{"[a"},
				Jump: Keys{"gf", "gF"}, ToChat: Keys{"gc"}, Fork: Keys{"gb"}, Retry: Keys{"gR"},
			},
			List: ListKeys{
				Open: Keys{"<CR>"}, Search: Keys{"s"}, Rename: Keys{"r"}, Delete: Keys{"d"},
				Toggle: Keys{"x", "<Tab>"}, Pin: Keys{"p"}, All: Keys{"a"}, None: Keys{"c"}, Close: Keys{"q", "<Esc>"},
			},
			Input: InputKeys{Send: Keys{"<CR>", "<C-s>"}, Newline: Keys{"<S-CR>", "<C-j>"}, Stop: stop, Reset: reset, Close: closing},
		},
	}
}
