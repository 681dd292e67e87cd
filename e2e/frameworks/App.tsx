import '@agent-run/widget/react';
import { useEffect, useRef, useState } from 'react';

export default function App({ token }: { token: string }) {
  const agent = useRef<HTMLElementTagNameMap['agent-run']>(null);
  const [cart, setCart] = useState(1);
  const [seen, setSeen] = useState<string[]>([]);
  // React gives an element that it hydrates neither properties nor listeners.
  const [inBrowser, setInBrowser] = useState(false);
  useEffect(() => setInBrowser(true), []);
  return (
    <>
      <button onClick={() => setCart(cart + 1)}>Add to cart</button>
      <button onClick={() => void agent.current?.send('Thanks')}>Thank</button>
      <output>{seen.join(' ')}</output>
      {inBrowser && (
        <agent-run
          ref={agent}
          id="desk"
          agent="main"
          layout="inline"
          privacy-url="/privacy"
          heading={`Cart of ${cart}`}
          starters={['Pay, please']}
          context={{ cart }}
          getToken={() => token}
          onagent-event={(event) => setSeen((types) => [...types, event.detail.type])}
        />
      )}
      <agent-timeline for="desk" />
    </>
  );
}
