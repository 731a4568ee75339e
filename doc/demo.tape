# Records doc/demo.gif with vhs, from the checkout's root, after one `make run`.
Output doc/demo.gif
Set FontSize 15
Set Width 1000
Set Height 470
Set Padding 10
Set Framerate 12
Env COLORTERM "truecolor"
Hide
Type "bin/demo" Enter
Sleep 1.5s
Show
Type "jV" Sleep 400ms
Type ":AIEdit fix the sign" Enter
Type "Go# typing goes on" Escape
Sleep 2.5s
Type "\a" Sleep 1.5s
Type ":AIChat what else is wrong?" Enter
Sleep 4s
