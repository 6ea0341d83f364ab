// The part of Plotly that the page calls. Its script comes before ours and defines this global.
declare const Plotly: {
  react(node: HTMLElement, traces: object[], layout: object, config: object): Promise<HTMLElement>;
};
