/** The English strings of steps that run elsewhere. */
export const sourceMessages = {
  'source.page': 'This result came from the page.',
  'source.bridge': 'This result came from your computer.',
  'source.image': 'Picture from “{step}”',
  'source.imageGone': 'The picture could not be loaded.',
  'bridge.connected': 'Your computer is connected',
  'bridge.away': 'Your computer is not connected',
};
