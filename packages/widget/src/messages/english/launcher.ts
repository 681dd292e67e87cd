/** The English strings of what a closed popup's run is doing. */
export const launcherMessages = {
  'launcher.working': 'Working',
  'launcher.waiting': 'Waiting for you',
  'launcher.ended': 'Finished',
};
