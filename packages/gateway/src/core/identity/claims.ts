/** These say nothing more of the user. `roles` is left out since a site may not grant all that its tokens claim. */
const read = new Set(['sub', 'aud', 'iss', 'exp', 'nbf', 'iat', 'jti', 'roles']);

export const otherClaims = (claims: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(claims).filter(([name]) => !read.has(name)));
