import type { User } from '../../core/config/types.ts';
import type { Backend, BackendEvent, BackendRequest } from './types.ts';

/** One way of talking to a backend. */
export interface Protocol extends Pick<Backend, 'takesBoth'> {
  /** Adds the new messages to the transcript. An approval goes only into the body, so that it cannot be sent twice. */
  bodyOf(request: BackendRequest): object;
  /** Throws unless the backend says that it is done. */
  read(events: AsyncIterable<unknown>, request: BackendRequest): AsyncIterable<BackendEvent>;
}

/** Models' providers refuse a history in which a call has no result. */
export const noResult = 'No result came for this call. Whether it took effect is unknown.';

export const endedEarly = (): Error =>
  new Error('The stream ended before the backend said that it was done.');

export const identityOf = ({ id, site, roles, claims, visitor }: User): object => ({
  id,
  site,
  roles,
  claims,
  visitor,
});
