import { html } from 'lit';
import { property } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { save } from '../../../templates/save.ts';
import { Confirmed, type Wording } from './confirmed.ts';

/** A button that saves a run as a file for `agent-run eval`. Its `subject` is the thread. */
class ExportCase extends Confirmed {
  @property({ attribute: false }) run = '';

  get #file(): string {
    return `case-${this.subject.slice(0, 8)}-${this.run}.yaml`;
  }

  protected override get wording(): Wording {
    return {
      icon: 'download',
      action: 'Export as a case',
      title: 'Turn this run into a test?',
      body: html`<p>
        The file holds the user’s words and the tools’ results, so that the run can be played again. Keys and
        passwords are masked. Read it before you share it.
      </p>`,
      outcome: html`At the end of the file, write what should have happened. Then run
        <code>npx agent-run eval ${this.#file}</code>`,
      isHarmless: true,
    };
  }

  protected override async act(): Promise<void> {
    const [thread, run] = [this.subject, this.run].map(encodeURIComponent);
    const file = await this.api.blob(`admin/threads/${thread}/runs/${run}/case`);
    save(this.#file, file.type, file);
  }
}

define('console-export-case', ExportCase);
