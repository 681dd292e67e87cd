// The least that a chat can do: a field, and plain text appended to a node that is kept in view.
const chat = document.querySelector('.chat');
chat.innerHTML =
  '<div class="answer" style="height: 540px; overflow: auto; white-space: pre-wrap"></div><textarea></textarea>';
const [answer, input] = chat.children;
input.addEventListener('keydown', async ({ key }) => {
  if (key !== 'Enter') return;
  const { body } = await fetch('/chat/text?joined', { method: 'POST', body: input.value });
  let node;
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    // A box of its own for each thousand characters, so that earlier text is not laid out again.
    if (!(node?.length < 1000))
      node = answer.appendChild(document.createElement('div')).appendChild(new Text());
    node.appendData(text);
    answer.scrollTop = answer.scrollHeight;
  }
  answer.classList.add('ended');
});
