// Has WordPress tell the gateway of changed pages, in a request of its own. See includes/refresh.php.
(({ url, isDue }) => {
  // A save notes its pages as its request ends, which may be a moment after its reply has arrived.
  const sendSoon = () => setTimeout(() => navigator.sendBeacon(url), 1000);
  if (isDue) navigator.sendBeacon(url);

  // The block editor and Quick Edit save without loading a page.
  wp.apiFetch.use((options, next) => {
    const reply = next(options);
    const isWrite = (options.method ?? 'GET') !== 'GET' && options.method !== 'OPTIONS';
    if (isWrite && !/\/(autosaves|users)\b/.test(options.path ?? '')) reply.then(sendSoon, () => {});
    return reply;
  });
  window.jQuery?.(document).on('ajaxSuccess', (_event, _request, { data }) => {
    if (String(data).includes('action=inline-save')) sendSoon();
  });
})(window.agentRunRefresh);
