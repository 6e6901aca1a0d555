// The tests' proxy puts this before assets/main.js. It gives them the page's timers, and a list of its writes.
{
  const [start, stop, request] = [setTimeout, clearTimeout, fetch];
  const waiting = new Map();
  const fire = (chosen) => {
    for (const [id, timer] of [...waiting]) {
      if (!chosen(timer)) continue;
      clearTimeout(id);
      timer.run();
    }
  };
  // A pause is the time between two reads of a panel. Any other timer is a deadline.
  // Without polling, only the short pauses end, which come before a retry or after an event of the stream.
  const mayEnd = ({ pause, ms }) => pause && (probe.polling || ms < 4000);

  window.probe = {
    writes: [],
    polling: true,
    endPauses: () => fire((timer) => mayEnd(timer) && timer.ms > 500),
    passDeadlines: (mostMs) => fire(({ pause, ms }) => !pause && ms <= mostMs),
  };
  window.setTimeout = (run, ms) => {
    const timer = { run, ms, pause: new Error().stack.split('\n')[2].includes('/poll.js') };
    // A deadline passes only when a test says so, however slow the machine is.
    const id = start(() => mayEnd(timer) && fire((other) => other === timer), ms);
    waiting.set(id, timer);
    return id;
  };
  window.clearTimeout = (id) => {
    waiting.delete(id);
    stop(id);
  };
  window.fetch = (url, options) => {
    if (options.method !== 'GET') probe.writes.push(`${options.method} ${decodeURIComponent(url.pathname + url.search).replace(/\d{10,}/, 'ID')}`);
    return request(url, options);
  };
}
