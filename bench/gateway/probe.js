// Loaded into each contestant, to say what it has used.
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send?.({ cpuMicros: user + system, peakMb: process.resourceUsage().maxRSS / 1024 });
});
