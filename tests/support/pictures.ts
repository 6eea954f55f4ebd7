/** Reads JPEGs in an agent's page, which has to be on a development host. */
export async function pictureReader(world, url) {
  const agent = await world.connect(["--agent", "picture-reader"]);
  await agent.call("navigate", { url });
  const bitmap = ({ data }) =>
    `await createImageBitmap(new Blob([Uint8Array.from(atob("${data}"), (one) => one.charCodeAt(0))]))`;
  return {
    /** The share of a picture's pixels that are close to a colour. */
    async share(picture, [red, green, blue]) {
      const text = await agent.call("evaluate", {
        function: `async () => {
          const image = ${bitmap(picture)};
          const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
          pen.drawImage(image, 0, 0);
          const { data } = pen.getImageData(0, 0, image.width, image.height);
          let near = 0;
          for (let at = 0; at < data.length; at += 4)
            if (Math.hypot(data[at] - ${red}, data[at + 1] - ${green}, data[at + 2] - ${blue}) < 70) near++;
          return near / (data.length / 4);
        }`,
      });
      return Number(/^result: (.*)$/m.exec(text)[1]);
    },
  };
}
