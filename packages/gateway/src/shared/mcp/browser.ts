// Playwright's server writes its results as Markdown, and titles its tools without saying what they act on.

/** The first template whose fields the input has is the one used. */
const labels = new Map([
  ['browser_navigate', ['Go to {url}']],
  ['browser_click', ['Click {element}', 'Click {target}']],
  ['browser_hover', ['Point at {element}', 'Point at {target}']],
  // What is typed may be a password. The card and the approval show it.
  ['browser_type', ['Type into {element}', 'Type into {target}']],
  ['browser_select_option', ['Choose {values} in {element}', 'Choose {values}']],
  ['browser_drag', ['Drag {startElement} to {endElement}']],
  ['browser_press_key', ['Press {key}']],
  ['browser_fill_form', ['Fill in the form']],
  ['browser_snapshot', ['Read the page']],
  ['browser_take_screenshot', ['Take a screenshot of {element}', 'Take a screenshot']],
  ['browser_wait_for', ['Wait for “{text}”', 'Wait until “{textGone}” is gone', 'Wait {time} s']],
  ['browser_evaluate', ['Run a script on the page']],
]);

const field = /\{(\w+)\}/g;

export function browserLabel(
  tool: string,
  valueOf: (field: string) => string | undefined,
): string | undefined {
  return labels
    .get(tool)
    ?.find((template) => [...template.matchAll(field)].every(([, name = '']) => valueOf(name)))
    ?.replace(field, (_, name: string) => valueOf(name) ?? '');
}

/** Where an address leads, without its query and credentials. */
export function pageOf(address: unknown): string | undefined {
  const url = typeof address === 'string' ? URL.parse(address) : undefined;
  return url?.host ? url.host + url.pathname : undefined;
}

/** The report's sections as fields, less the code that ran. Nothing if the text is no such report. */
export function browserReport(tool: string, text: string): Record<string, string> | undefined {
  if (!tool.startsWith('browser_') || !text.startsWith('### ')) return undefined;
  const report = new Map<string, string>();
  for (const section of text.split(/^### /m).slice(1)) {
    const [heading = '', ...lines] = section.trimEnd().split('\n');
    if (heading === 'Ran Playwright code') continue;
    const key = heading.toLowerCase();
    for (const written of lines) {
      const line = written.replace(/^- \[([^\]]*)\]\((.*)\)$/, '$1: $2');
      const [, fact, value = line] = (key === 'page' && /^- Page (URL|Title): (.*)$/.exec(line)) || [];
      const name = fact?.toLowerCase() ?? key;
      if (!/^```\w*$/.test(line))
        report.set(name, report.has(name) ? `${report.get(name)}\n${value}` : value);
    }
  }
  return Object.fromEntries(report);
}
