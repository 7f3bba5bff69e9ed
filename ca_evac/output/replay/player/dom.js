// Building elements. Strings always become text, never markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(text, label, onclick) {
  return element("button", { type: "button", title: label, ariaLabel: label, onclick }, text);
}

/** The items of a legend, from [meaning, colour] pairs. */
export function swatches(pairs) {
  return pairs.map(([meaning, colour]) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("li", {}, swatch, meaning);
  });
}

export async function loadImage(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

export function number(value, decimals = 0) {
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}
