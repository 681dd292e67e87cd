import { css, html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Controls } from '../../context.ts';
import { define } from '../../define.ts';
import { exportParts } from '../../templates/export-parts.ts';

/** A stored image. It takes the user's token, and a page's policy may allow no `blob:` image, so it is drawn. */
class AgentPicture extends LitElement {
  static override styles = css`
    :host {
      display: block;
    }
    canvas {
      display: block;
      box-sizing: border-box;
      max-inline-size: 100%;
      max-block-size: 320px;
      border: 1px solid var(--_border);
      border-radius: var(--_radius-small);
    }
    [hidden] {
      display: none;
    }
  `;

  @property() file = '';
  @property() label = '';
  /** What is said in place of a picture that cannot be had. */
  @property() missing = '';
  @property({ attribute: false }) controls?: Controls;

  @state() private shows?: 'picture' | 'missing';

  #tried = '';
  #busy = false;

  override connectedCallback(): void {
    super.connectedCallback();
    exportParts(this, 'step-image');
  }

  protected override updated(): void {
    if (!this.#busy && this.file !== this.#tried) void this.#draw();
  }

  /** One at a time, and then the latest. The picture before stays until the next has come. */
  async #draw(): Promise<void> {
    this.#busy = true;
    this.#tried = this.file;
    try {
      const response = await this.controls?.get(`files/${encodeURIComponent(this.file)}`);
      const bitmap = await createImageBitmap((await response?.blob()) ?? new Blob());
      const canvas = this.renderRoot.querySelector('canvas') as HTMLCanvasElement;
      // A screenshot of a whole page can be larger than a canvas may be.
      const scale = Math.min(1, 1600 / Math.max(bitmap.width, bitmap.height));
      [canvas.width, canvas.height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
      canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
      bitmap.close();
      this.shows = 'picture';
    } catch {
      this.shows ??= 'missing';
    }
    this.#busy = false;
    this.requestUpdate();
  }

  protected override render(): unknown {
    return html`<canvas
        part="step-image"
        role="img"
        aria-label=${this.label}
        ?hidden=${this.shows !== 'picture'}
      ></canvas>
      ${this.shows === 'missing' ? this.missing : nothing}`;
  }
}

define('agent-picture', AgentPicture);
