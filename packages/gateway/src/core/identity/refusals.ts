import { Refusal } from '../util/errors.ts';

export const tokenInvalid = (why: string): Refusal =>
  new Refusal(401, 'token_invalid', `The token was refused: ${why}.`);

export const tokenExpired = (): Refusal =>
  new Refusal(401, 'token_expired', 'The token has expired. Get a new one.');

export const signInUnavailable = (): Refusal =>
  new Refusal(
    503,
    'sign_in_unavailable',
    'The sign-in service cannot be reached. Try again in a moment.',
    5000,
  );
