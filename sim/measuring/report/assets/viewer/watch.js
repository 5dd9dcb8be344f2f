// A hit's button moves the viewer to it.
for (const button of document.querySelectorAll("button.watch")) {
  button.onclick = () => {
    const scrub = document.getElementById("scrub");
    scrub.value = button.dataset.tick;
    scrub.dispatchEvent(new Event("input"));
    document.getElementById("viewer").scrollIntoView({ block: "start" });
  };
}
