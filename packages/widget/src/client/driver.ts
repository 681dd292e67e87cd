import type { AgentList, Command, RunEvent } from '@agent-run/protocol';
import type { AgentView, Controls } from '../context.ts';
import type { Failure } from './failure.ts';

export interface DriverError {
  failure: Failure;
  intent?: Command;
}

export interface DriverState extends Pick<AgentView, 'thread' | 'connection' | 'pending' | 'earlier'> {
  loading: boolean;
  error?: DriverError;
  /** What the gateway says of the agent. */
  agent?: AgentList['agents'][number];
  controls?: Omit<Controls, 'placeholder' | 'notice' | 'privacyUrl' | 'explain'>;
}

export interface DriverListener {
  onChange(events: RunEvent[]): void;
  onError(error: DriverError): void;
}

/** Where a widget's state comes from: a gateway, or a recording. */
export interface Driver {
  state(): DriverState;
  /** Between these two, the element is on a page. */
  connect(): void;
  disconnect(): void;
  /** For good: commands that are on their way are given up. */
  close(): void;

  loadEarlier(): void;
  reconnect(): void;
  dismiss(): void;
}
