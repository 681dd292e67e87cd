/** The English strings of a popup's window, and of what its run is doing while it is closed. */
export const launcherMessages = {
  'launcher.close': 'Close',
  'launcher.working': 'Working',
  'launcher.waiting': 'Waiting for you',
  'launcher.ended': 'Finished',
};
