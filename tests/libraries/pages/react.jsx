// react-select and MUI, each keeping its value in the page's own state.
import { Autocomplete, Checkbox, Dialog, DialogTitle, FormControl, FormControlLabel, FormLabel, InputLabel, MenuItem, Radio, RadioGroup, Select, Slider, Switch, Tab, Tabs, TextField } from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";
import Creatable from "react-select/creatable";

const FLAVOURS = ["Chocolate", "Strawberry", "Vanilla", "Vanilla fudge"];
const options = FLAVOURS.map((label) => ({ label, value: label }));
const items = FLAVOURS.map((label) => <MenuItem key={label} value={label}>{label}</MenuItem>);
const cities = async (term) => (await (await fetch(`/cities?term=${term}`)).json()).results.map(({ text }) => ({ label: text, value: text }));

function Form() {
  const [state, setState] = useState({ toppings: ["Chocolate"], scoops: ["Vanilla"], extras: ["Chocolate"], age: "", tab: 0, spread: [20, 40], level: 10 });
  window.held = (name) => [state[name] ?? []].flat().join("|");
  const set = (name, value) => setState((now) => ({ ...now, [name]: value }));
  const picks = (name) => ({ inputId: name, options, onChange: (picked) => set(name, [picked ?? []].flat().map(({ value }) => value)) });
  const second = (name) => ({ onChange: (_, value) => set(name, value) });
  const box = (label) => ({ options: FLAVOURS, renderInput: (params) => <TextField {...params} label={label} /> });
  const menu = (name, label, multiple) => (
    <FormControl fullWidth margin="dense">
      <InputLabel id={name}>{label}</InputLabel>
      <Select labelId={name} label={label} multiple={multiple} value={state[name] ?? (multiple ? [] : "")} onChange={(event) => set(name, event.target.value)}>{items}</Select>
    </FormControl>
  );
  return (
    <form method="post" action="/sent" style={{ width: 480 }}>
      <label htmlFor="flavour">Flavour</label><ReactSelect {...picks("flavour")} isClearable />
      <p>Toppings *</p><ReactSelect {...picks("toppings")} isMulti name="toppings" defaultValue={[options[0]]} />
      <label htmlFor="cone">Cone</label><ReactSelect {...picks("cone")} isSearchable={false} />
      <label htmlFor="city">City</label><AsyncSelect {...picks("city")} loadOptions={cities} />
      <label htmlFor="wishes">Wishes</label><Creatable {...picks("wishes")} isMulti />
      <TextField label="Name" required onChange={(event) => set("name", event.target.value)} />
      {menu("age", "Favourite", false)}
      {menu("scoops", "Scoops", true)}
      <Autocomplete {...box("Sauce")} {...second("sauce")} />
      <Autocomplete {...box("Extras")} {...second("extras")} multiple value={state.extras} />
      <Autocomplete {...box("Idea")} freeSolo onInputChange={(_, value) => set("idea", value)} />
      <Autocomplete {...box("Keywords")} {...second("keywords")} multiple freeSolo />
      <FormControl>
        <FormLabel id="cup">Cup</FormLabel>
        <RadioGroup aria-labelledby="cup" {...second("cup")}>
          {["Yes", "No"].map((label) => <FormControlLabel key={label} value={label} label={label} control={<Radio />} />)}
        </RadioGroup>
      </FormControl>
      <FormControlLabel label="Spoon" control={<Switch {...second("spoon")} />} />
      <FormControlLabel label="Napkin" control={<Checkbox {...second("napkin")} />} />
      <p id="level">Sweetness</p><Slider aria-labelledby="level" value={state.level} step={5} {...second("level")} />
      <p>Budget</p><Slider value={state.spread} {...second("spread")} />
      <Tabs value={state.tab} {...second("tab")}><Tab label="Eat in" /><Tab label="Deliver" /></Tabs>
      {state.tab === 1 && <TextField label="Street" onChange={(event) => set("street", event.target.value)} />}
      <button type="button" onClick={() => set("dialog", true)}>Gift</button>
      <Dialog open={state.dialog === true} onClose={() => set("dialog", false)} fullWidth>
        <DialogTitle>A gift</DialogTitle>
        {menu("gifts", "Gifts", true)}
      </Dialog>
      <button type="submit">Save</button>
    </form>
  );
}

createRoot(document.getElementById("root")).render(<Form />);
