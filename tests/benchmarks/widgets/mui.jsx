import {
  Accordion,
  AccordionDetails,
  AccordionSummary,
  Autocomplete,
  Button,
  Checkbox,
  FormControl,
  FormControlLabel,
  FormGroup,
  FormLabel,
  InputLabel,
  Menu,
  MenuItem,
  Radio,
  RadioGroup,
  Select,
  Slider,
  SvgIcon,
  Switch,
  Tab,
  Tabs,
  TextField,
  ToggleButton,
  ToggleButtonGroup,
  Typography,
} from "@mui/material";
import { SimpleTreeView } from "@mui/x-tree-view/SimpleTreeView";
import { TreeItem } from "@mui/x-tree-view/TreeItem";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import {
  ACTIONS,
  CHANNELS,
  FOLDERS,
  FRUITS,
  SECTIONS,
  SETTINGS,
  SIZES,
  STYLES,
} from "./content.js";
import "./page.css";

// MUI colours the chosen option by aria-selected. The same colours here keep the twins' look.
const CHOSEN_OPTION = {
  "& li[data-chosen]": {
    backgroundColor: "rgba(25, 118, 210, 0.08)",
    "&.Mui-focused": { backgroundColor: "rgba(25, 118, 210, 0.12)" },
    "&.Mui-focusVisible": { backgroundColor: "rgba(25, 118, 210, 0.2)" },
  },
};

function ActionsMenu() {
  const [anchor, setAnchor] = useState(null);
  const open = Boolean(anchor);
  const close = () => setAnchor(null);
  return (
    <>
      <Button
        id="actions"
        aria-controls={open ? "actions-menu" : undefined}
        aria-haspopup="true"
        aria-expanded={open}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        Actions
      </Button>
      <Menu
        id="actions-menu"
        anchorEl={anchor}
        open={open}
        onClose={close}
        slotProps={{ list: { "aria-labelledby": "actions" } }}
      >
        {ACTIONS.map((action) => (
          <MenuItem key={action} onClick={close}>
            {action}
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}

function PolicyTabs() {
  const [value, setValue] = useState(0);
  return (
    <>
      <Tabs value={value} onChange={(_, next) => setValue(next)} aria-label="Shop policies">
        {SECTIONS.map(([name], index) => (
          <Tab key={name} label={name} id={`tab-${index}`} aria-controls={`panel-${index}`} />
        ))}
      </Tabs>
      {SECTIONS.map(([name, text], index) => (
        <div
          key={name}
          role="tabpanel"
          tabIndex={0}
          hidden={value !== index}
          id={`panel-${index}`}
          aria-labelledby={`tab-${index}`}
        >
          <p>{text}</p>
        </div>
      ))}
    </>
  );
}

function StyleToggles() {
  const [styles, setStyles] = useState([]);
  return (
    <ToggleButtonGroup
      value={styles}
      onChange={(_, next) => setStyles(next)}
      aria-label="Text style"
    >
      {STYLES.map((style) => (
        <ToggleButton key={style} value={style}>
          {style}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}

function Choices({ legend, names, Control }) {
  return (
    <FormControl component="fieldset">
      <FormLabel component="legend">{legend}</FormLabel>
      <FormGroup>
        {names.map((name, index) => (
          <FormControlLabel
            key={name}
            label={name}
            control={<Control defaultChecked={index === 1} />}
          />
        ))}
      </FormGroup>
    </FormControl>
  );
}

const widgets = {
  combobox: (
    <Autocomplete
      disablePortal
      options={FRUITS}
      sx={{ maxWidth: 300 }}
      slotProps={{ listbox: { sx: CHOSEN_OPTION } }}
      renderOption={({ key, ...props }, fruit, { selected }) => (
        <li key={key} {...props} data-chosen={selected || undefined}>
          {fruit}
        </li>
      )}
      renderInput={(params) => <TextField {...params} label="Fruit" />}
    />
  ),
  select: (
    <FormControl sx={{ minWidth: 200 }}>
      <InputLabel id="fruit-label">Fruit</InputLabel>
      <Select labelId="fruit-label" id="fruit" label="Fruit" defaultValue="Apple">
        {FRUITS.map((fruit) => (
          <MenuItem key={fruit} value={fruit}>
            {fruit}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  ),
  menu: <ActionsMenu />,
  tabs: <PolicyTabs />,
  radio: (
    <FormControl>
      <FormLabel id="size">Size</FormLabel>
      <RadioGroup aria-labelledby="size" defaultValue="Small" name="size">
        {SIZES.map((size) => (
          <FormControlLabel key={size} value={size} label={size} control={<Radio />} />
        ))}
      </RadioGroup>
    </FormControl>
  ),
  slider: (
    <>
      <Typography id="volume">Volume</Typography>
      <Slider aria-labelledby="volume" defaultValue={50} sx={{ maxWidth: 240 }} />
    </>
  ),
  switch: <Choices legend="Connections" names={SETTINGS} Control={Switch} />,
  checkbox: <Choices legend="Contact me by" names={CHANNELS} Control={Checkbox} />,
  toggle: <StyleToggles />,
  tree: (
    <SimpleTreeView aria-label="Files">
      {FOLDERS.map(([folder, files]) => (
        <TreeItem key={folder} itemId={folder} label={folder}>
          {files.map((file) => (
            <TreeItem key={file} itemId={file} label={file} />
          ))}
        </TreeItem>
      ))}
    </SimpleTreeView>
  ),
  accordion: SECTIONS.map(([name, text], index) => (
    <Accordion
      key={name}
      defaultExpanded={index === 0}
      slotProps={{ heading: { component: "h2" } }}
    >
      <AccordionSummary
        id={`header-${index}`}
        aria-controls={`panel-${index}`}
        expandIcon={
          <SvgIcon>
            <path d="M6 9l6 7 6-7z" />
          </SvgIcon>
        }
      >
        <Typography component="span">{name}</Typography>
      </AccordionSummary>
      <AccordionDetails>{text}</AccordionDetails>
    </Accordion>
  )),
};

const root = document.getElementById("root");
createRoot(root).render(widgets[root.dataset.widget]);
