import { TaskState, type Artifact, type Part, type StreamResponse, type TaskStatus } from '@a2a-js/sdk';
import type { Image } from '../../core/config/types.ts';

/** A file's address is passed on as text, and never fetched. */
const textOf = (parts: Part[] = []): string =>
  parts
    .map(({ content }) =>
      content?.$case === 'text' ? content.value : content?.$case === 'url' ? `\n${content.value}\n` : '',
    )
    .join('');

/** A remote task, as far as its events have told it. */
export class RemoteWork {
  taskId?: string;
  contextId?: string;
  status?: TaskStatus;
  readonly #artifacts = new Map<string, { parts: Part[]; text: string; whole: boolean }>();
  #room: number;

  constructor(mostBytes: number) {
    this.#room = mostBytes;
  }

  take({ payload }: StreamResponse): void {
    if (!payload) return;
    this.contextId = payload.value.contextId || this.contextId;
    if (payload.$case === 'message') {
      this.status = { state: TaskState.TASK_STATE_COMPLETED, message: payload.value, timestamp: undefined };
    } else if (payload.$case === 'task') {
      this.taskId = payload.value.id;
      this.status = payload.value.status;
      this.#artifacts.clear();
      for (const artifact of payload.value.artifacts) this.#add(artifact, false, false);
    } else {
      this.taskId = payload.value.taskId;
      if ((this.#room -= JSON.stringify(payload.value).length) < 0)
        throw new Error('The agent sent more than limits.outputBytes.');
      if (payload.$case === 'statusUpdate') this.status = payload.value.status;
      else if (payload.value.artifact)
        this.#add(payload.value.artifact, payload.value.append, payload.value.lastChunk);
    }
  }

  #add({ artifactId, parts }: Artifact, append: boolean, lastChunk: boolean): void {
    const before = append ? this.#artifacts.get(artifactId) : undefined;
    // A chunk that comes after the last one is a repeat.
    if (before?.whole) return;
    const all = before?.parts ?? [];
    all.push(...parts.filter(({ content }) => content?.$case === 'data' || content?.$case === 'raw'));
    this.#artifacts.set(artifactId, {
      parts: all,
      text: (before?.text ?? '') + textOf(parts),
      whole: lastChunk,
    });
  }

  get isTooLarge(): boolean {
    return this.#room < 0;
  }

  get isWorking(): boolean {
    const state = this.status?.state ?? TaskState.TASK_STATE_SUBMITTED;
    return state <= TaskState.TASK_STATE_WORKING;
  }

  /** What the agent last said about its state. */
  get remark(): string {
    return textOf(this.status?.message?.parts).trim();
  }

  get text(): string {
    return [...this.#artifacts.values()].flatMap(({ text }) => text || []).join('\n\n');
  }

  get #parts(): Part[] {
    return [
      ...[...this.#artifacts.values()].flatMap(({ parts }) => parts),
      ...(this.status?.message?.parts ?? []),
    ];
  }

  get data(): unknown[] {
    return this.#parts.flatMap(({ content }) =>
      content?.$case === 'data' ? [content.value as unknown] : [],
    );
  }

  get images(): Image[] {
    return this.#parts.flatMap(({ content, mediaType }) =>
      content?.$case === 'raw' ? { data: content.value, mediaType } : [],
    );
  }
}
