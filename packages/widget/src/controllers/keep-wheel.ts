/** Whether the wheel would move this box. */
function takes({ deltaX, deltaY }: WheelEvent, box: EventTarget): boolean {
  if (!(box instanceof Element) || !getComputedStyle(box).overflow.includes('auto')) return false;
  if (Math.abs(deltaX) > Math.abs(deltaY)) return box.scrollWidth > box.clientWidth;
  return deltaY < 0 ? box.scrollTop > 0 : box.scrollTop + box.clientHeight < box.scrollHeight - 1;
}

/**
 * A smooth-scrolling library cancels each turn of the wheel and moves the page itself. It does not hear of those that
 * scroll something in `element`, and still gets the rest.
 */
export function keepWheel(element: HTMLElement): void {
  const keep = (event: WheelEvent): void => {
    const path = event.composedPath();
    if (path.slice(0, path.indexOf(element) + 1).some((box) => takes(event, box))) event.stopPropagation();
  };
  element.addEventListener('wheel', keep, { passive: true });
}
