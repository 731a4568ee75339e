-- Generated from the Go tables by `make generate`. Do not edit.
return {
  binary = "bin/aide",
  commands = {
    {
      args = "{text}",
      ask = "Ask",
      help = "ask about the code",
      name = "",
      op = "ask",
      ["range"] = true,
      reads = true,
    },
    {
      args = "[text]",
      help = "explain the code",
      name = "Explain",
      op = "explain",
      ["range"] = true,
      reads = true,
    },
    {
      args = "{text}",
      ask = "Edit",
      bang = true,
      help = "change the code as instructed; with !, add beside it",
      name = "Edit",
      op = "edit",
      ["range"] = true,
      reads = true,
    },
    {
      args = "{text}",
      ask = "Insert",
      help = "write new text at the cursor",
      name = "Insert",
      op = "insert",
      ["range"] = true,
      reads = true,
    },
    {
      args = "[text]",
      first = "chat.split",
      help = "open the chat in a split",
      name = "Chat",
      op = "chat",
      ["range"] = true,
    },
    {
      args = "[text]",
      first = "chat.popup",
      help = "open the chat in a float",
      name = "PopChat",
      op = "pop_chat",
      ["range"] = true,
    },
    {
      bang = true,
      help = "accept a change, commit or plan; with !, every change",
      name = "Apply",
      op = "apply",
    },
    {
      help = "refuse what waits",
      name = "Reject",
      op = "reject",
    },
    {
      args = "[always|save]",
      complete = true,
      help = "approve a command or a request for consent",
      name = "Run",
      op = "run",
    },
    {
      help = "list all that waits, by file and hunk",
      name = "Changes",
      op = "changes",
    },
    {
      bang = true,
      help = "take back the last accepted change; with !, review that by hunk",
      name = "Undo",
      op = "undo",
    },
    {
      args = "[mode]",
      complete = true,
      help = "switch edits between off, review and auto",
      name = "Mode",
      op = "mode",
    },
    {
      help = "list the tools that a model can call",
      name = "Tools",
      op = "tools",
    },
    {
      args = "{name} [json]",
      ask = "Tool",
      complete = true,
      help = "run one tool",
      name = "Tool",
      op = "tool",
    },
    {
      first = "chat.toggle_split",
      help = "show or hide the chat's split",
      name = "ChatToggle",
      op = "chat_toggle",
    },
    {
      first = "chat.toggle_popup",
      help = "show or hide the chat's float",
      name = "PopChatToggle",
      op = "pop_chat_toggle",
    },
    {
      help = "stop the chat's reply",
      name = "ChatStop",
      op = "chat_stop",
    },
    {
      help = "start a new chat; the old one stays stored",
      name = "ChatReset",
      op = "chat_reset",
    },
    {
      first = "chat.reveal",
      help = "continue this project's latest chat",
      name = "ChatResume",
      op = "chat_resume",
    },
    {
      args = "[name]",
      complete = true,
      help = "choose the provider and model",
      name = "Model",
      op = "model",
    },
    {
      args = "[$alias]",
      help = "send a tiny request, and show how it went",
      name = "Ping",
      op = "ping",
    },
    {
      args = "[YYYY-MM|YYYY|all]",
      help = "show tokens and cost",
      name = "Usage",
      op = "usage",
    },
    {
      help = "show the configuration in force, keys hidden",
      name = "Config",
      op = "config",
    },
    {
      help = "cancel everything that runs",
      name = "Cancel",
      op = "cancel",
    },
    {
      first = "host.open_log",
      help = "open the log",
      lua_only = true,
      name = "Log",
      op = "log",
    },
    {
      first = "host.restart",
      help = "restart the host",
      lua_only = true,
      name = "Restart",
      op = "restart",
    },
  },
  host = "aide",
  max_text = 1.6777216e+07,
  names = {
    op = {
      "ping",
      "ask",
      "explain",
      "edit",
      "insert",
      "chat",
      "pop_chat",
    },
    ["type"] = {
      "openai",
      "azure",
      "anthropic",
      "gemini",
      "openrouter",
      "deepseek",
      "zhipu",
      "xai",
      "mistral",
      "groq",
      "ollama",
      "lmstudio",
      "llamacpp",
      "openai_compat",
    },
  },
  schema = {
    fields = {
      answer = {
        fields = {
          border = {
            enum = { "none", "single", "double", "rounded", "solid", "shadow" },
            kind = "string",
          },
          height = { kind = "number", min = 0.05 },
          width = { kind = "number", min = 0.05 },
        },
        kind = "record",
        lenient = true,
      },
      chat = {
        fields = {
          height = { kind = "number", min = 0.05 },
          input_height = { kind = "integer", min = 1 },
          markdown = { enum = { "auto", "builtin", "off" }, kind = "string" },
          placeholder = { kind = "string" },
          popup = {
            fields = {
              border = {
                enum = { "none", "single", "double", "rounded", "solid", "shadow" },
                kind = "string",
              },
              height = { kind = "number", min = 0.05 },
              width = { kind = "number", min = 0.05 },
            },
            kind = "record",
          },
          side = {
            enum = { "right", "left", "above", "below" },
            kind = "string",
          },
          width = { kind = "number", min = 0.05 },
        },
        kind = "record",
        lenient = true,
      },
      context = {
        fields = {
          budget = { kind = "integer" },
          ignore = { item = { kind = "string" }, kind = "list" },
          lines = { kind = "integer" },
          range_strategy = {
            item = { enum = { "treesitter", "lsp" }, kind = "string" },
            kind = "list",
          },
          rules_budget = { kind = "integer" },
          scope = { kind = "boolean" },
        },
        kind = "record",
        lenient = true,
      },
      ["default"] = { kind = "string", names = "provider" },
      edit = {
        fields = { bang = { enum = { "after", "before" }, kind = "string" } },
        kind = "record",
        lenient = true,
      },
      keys = {
        fields = {
          chat = {
            fields = {
              close = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              dismiss = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              input = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              next = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              previous = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              propose = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              reset = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              stop = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              yank = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
            },
            kind = "record",
          },
          input = {
            fields = {
              close = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              newline = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              reset = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              send = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              stop = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
            },
            kind = "record",
          },
          panel = {
            fields = {
              accept = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              always = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              close = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              open = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              quickfix = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              reject = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              save = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
            },
            kind = "record",
          },
          review = {
            fields = {
              accept = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              accept_all = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              both = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              diff = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              next = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              previous = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              refine = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              reject = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
              reject_all = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  { item = { kind = "string" }, kind = "list" },
                  { kind = "false" },
                },
              },
            },
            kind = "record",
          },
        },
        kind = "record",
        lenient = true,
      },
      log_level = {
        enum = { "off", "error", "warn", "info", "debug" },
        kind = "string",
        lenient = true,
      },
      op_defaults = {
        item = { kind = "string", names = "provider" },
        keys = "op",
        kind = "map",
      },
      providers = {
        item = {
          fields = {
            api = { enum = { "chat", "responses" }, kind = "string" },
            api_key = { kind = "string" },
            api_key_cmd = { item = { kind = "string" }, kind = "list" },
            api_key_env = { kind = "string" },
            api_version = { kind = "string" },
            base_url = { kind = "string" },
            billing = { kind = "string" },
            chat_template_kwargs = { item = { kind = "any" }, kind = "map" },
            context_window = { kind = "integer" },
            deployment = { kind = "string" },
            effort = { kind = "string" },
            extra_body = { item = { kind = "any" }, kind = "map" },
            extra_headers = { item = { kind = "string" }, kind = "map" },
            idle_timeout = { kind = "number" },
            json_schema = { kind = "boolean" },
            max_tokens = { kind = "integer" },
            model = { kind = "string" },
            models = {
              item = {
                kind = "union",
                one_of = {
                  { kind = "string" },
                  {
                    fields = {
                      billing = { kind = "string" },
                      context_window = { kind = "integer" },
                      id = { kind = "string" },
                      name = { kind = "string" },
                      price = {
                        fields = {
                          cache_write = { kind = "number" },
                          cached = { kind = "number" },
                          input = { kind = "number" },
                          output = { kind = "number" },
                        },
                        kind = "record",
                      },
                    },
                    kind = "record",
                  },
                },
              },
              kind = "list",
            },
            omit = { item = { kind = "string" }, kind = "list" },
            price = {
              fields = {
                cache_write = { kind = "number" },
                cached = { kind = "number" },
                input = { kind = "number" },
                output = { kind = "number" },
              },
              kind = "record",
            },
            proxy = { kind = "string" },
            retries = { kind = "integer", max = 20 },
            slots = { kind = "integer" },
            stream = { kind = "boolean" },
            temperature = { kind = "number", max = 2 },
            thinking = {
              kind = "union",
              one_of = { { kind = "boolean" }, { kind = "integer" } },
            },
            transport = { kind = "function" },
            ["type"] = {
              kind = "union",
              one_of = {
                { kind = "string", names = "type" },
                {
                  fields = {
                    name = { kind = "string" },
                    request = { kind = "function" },
                  },
                  kind = "record",
                },
              },
            },
          },
          kind = "record",
        },
        kind = "map",
      },
      safety = {
        fields = {
          allow_commands = {
            kind = "union",
            one_of = {
              { item = { kind = "string" }, kind = "list" },
              {
                item = { item = { kind = "string" }, kind = "list" },
                kind = "map",
              },
            },
          },
          blocklist = { kind = "boolean" },
          commands = { enum = { "off", "ask", "auto" }, kind = "string" },
          edits = { enum = { "off", "review", "auto" }, kind = "string" },
          plan_approval = { kind = "boolean" },
          secrets = { item = { kind = "string" }, kind = "list" },
          write = { enum = { "never", "auto", "always" }, kind = "string" },
        },
        kind = "record",
      },
      spinner_interval = { kind = "integer", lenient = true, min = 16 },
      tools = {
        fields = {
          calls = { enum = { "native", "text", "off" }, kind = "string" },
          command_timeout = { kind = "integer", min = 1 },
          custom = {
            item = {
              fields = {
                description = { kind = "string" },
                parameters = { kind = "any" },
                read_only = { kind = "boolean" },
                run = { kind = "function" },
              },
              kind = "record",
            },
            kind = "map",
          },
          disable = { item = { kind = "string" }, kind = "list" },
          max_result = { kind = "integer", min = 500 },
          max_rounds = { kind = "integer", min = 1 },
        },
        kind = "record",
      },
    },
    kind = "record",
  },
  view = {
    answer = { border = "rounded", height = 0.7, width = 90 },
    chat = {
      height = 0.45,
      input_height = 3,
      markdown = "auto",
      placeholder = "Ask anything…",
      popup = { border = "rounded", height = 0.8, width = 0.82 },
      side = "right",
      width = 0.42,
    },
    keys = {
      chat = {
        close = { "q", "<C-q>" },
        dismiss = { "<Esc>" },
        input = { "i", "<CR>" },
        next = { "]a" },
        previous = { "[a" },
        propose = { "ga" },
        reset = { "<C-l>" },
        stop = { "<C-c>" },
        yank = { "gy" },
      },
      input = {
        close = { "q", "<C-q>" },
        newline = { "<S-CR>", "<C-j>" },
        reset = { "<C-l>" },
        send = { "<CR>", "<C-s>" },
        stop = { "<C-c>" },
      },
      panel = {
        accept = { "a" },
        always = { "ga" },
        close = { "q", "<Esc>" },
        open = { "<CR>" },
        quickfix = { "gq" },
        reject = { "r" },
        save = { "gs" },
      },
      review = {
        accept = { "<LocalLeader>a" },
        accept_all = { "<LocalLeader>A" },
        both = { "<LocalLeader>b" },
        diff = { "<LocalLeader>d" },
        next = { "]c" },
        previous = { "[c" },
        refine = { "<LocalLeader>f" },
        reject = { "<LocalLeader>r" },
        reject_all = { "<LocalLeader>R" },
      },
    },
    spinner_interval = 120,
  },
}
