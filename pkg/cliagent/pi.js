// pi never asks before a tool runs. This extension puts each call to aide, as a dialog that the host answers.
export default function (pi) {
  pi.on("tool_call", async (call, context) => {
    const question = JSON.stringify({ toolCallId: call.toolCallId, toolName: call.toolName, args: call.input });
    const answer = JSON.parse((await context.ui.input("aide", question)) ?? "{}");
    if (!answer.approved) {
      return { block: true, reason: answer.reason ?? "the user did not answer" };
    }
    if (answer.command) {
      call.input.command = answer.command;
    }
  });
}
